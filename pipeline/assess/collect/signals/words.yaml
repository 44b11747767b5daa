# Dependencies that give telemetry or structured logs. Each pattern is tried on the lines of a manifest; its group is the name.
dependencies:
  - manifests: '^go\.mod$'
    names: '^(?:require )?(github\.com/sirupsen/logrus|go\.uber\.org/zap|github\.com/rs/zerolog|go\.opentelemetry\.io/otel|github\.com/prometheus/client_golang|github\.com/getsentry/sentry-go|github\.com/(?i:datadog)/dd-trace-go(?:/v2)?|github\.com/go-kit/log|github\.com/hashicorp/go-hclog) \S+$'
  - manifests: '^package\.json$'
    names: '"(pino|winston|bunyan|prom-client|dd-trace|newrelic|@opentelemetry/[\w-]+|@sentry/[\w-]+)"\s*:'
  - manifests: '^(pyproject\.toml|setup\.(py|cfg)|Pipfile|requirements[\w.-]*\.txt)$'
    names: '(?i)(?:^|["''])(structlog|loguru|python-json-logger|opentelemetry-[\w-]+|prometheus[-_]client|sentry[-_]sdk|ddtrace|newrelic|logfire)(?:$|["'' =<>~!\[;])'
  - manifests: '^Cargo\.toml$'
    names: '^(?:\[dependencies\.)?(tracing|slog|opentelemetry|prometheus|metrics|sentry)(?:\.workspace|\]|\s*=\s*["{])'
  - manifests: '^(pom\.xml|build\.gradle(\.kts)?|libs\.versions\.toml)$'
    names: '[>:"''](micrometer-[\w-]+|opentelemetry-[\w-]+|logstash-logback-encoder|simpleclient|sentry|spring-boot-starter-actuator)[<:"'']'
  - manifests: '^(Gemfile|.*\.gemspec)$'
    names: '["''](lograge|semantic_logger|opentelemetry-[\w-]+|prometheus-client|sentry-ruby|ddtrace|datadog|newrelic_rpm)["'']'
  - manifests: '^composer\.json$'
    names: '"(monolog/monolog|open-telemetry/[\w-]+|sentry/[\w-]+|promphp/prometheus_client_php)"\s*:'
  - manifests: '^(.*\.csproj|Directory\.Packages\.props)$'
    names: '<Package\w+ Include="((?:Serilog|NLog|OpenTelemetry|Sentry|prometheus-net|Microsoft\.ApplicationInsights)(?:\.[\w.]+)?)"'
  - manifests: '^Package\.swift$'
    names: '/(swift-log|swift-metrics|swift-distributed-tracing|opentelemetry-swift|sentry-cocoa)(?:\.git)?"'

# The name of a file that configures telemetry.
telemetry_config: '(?i)^(prometheus|alertmanager|(otel|opentelemetry)[\w.-]*)\.ya?ml$'

# A doc is a runbook by its path, or by using two of the terms.
runbook: '(?i)run-?books?|on-?call'
monitoring_terms: [grafana, prometheus, datadog, pagerduty, opsgenie, kibana, splunk, cloudwatch, alertmanager, on-call, error budget,
  alerting rule, incident response]

# A query for logs or metrics, inside a fenced block.
query: '(?i)^(```|~~~)\s*(promql|logql|kql|spl)\b|\b(kubectl logs|journalctl|logcli|promtool query|aws logs|gcloud logging|histogram_quantile\(|rate\(\w+.*\[\d+[smh]\])'

# A server in .mcp.json, or a skill, that gives an agent the telemetry.
telemetry_tool: '(?i)\b(grafana|prometheus|datadog|sentry|loki|honeycomb|new-?relic|splunk|cloudwatch|observability|telemetry)\b'
skill: '(?i)(^|/)skills/([^/]+)/SKILL\.md$'

# A file at the top that builds or ships software.
build_manifest: '^(go\.mod|package\.json|pyproject\.toml|setup\.py|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|Gemfile|composer\.json|Package\.swift|CMakeLists\.txt|foundry\.toml|mix\.exs|Dockerfile|.*\.(sln|csproj))$'
archetype_marker: '(?i)assess-archetype:\s*(software|knowledge-base)\b'

# The upkeep of a knowledge base: immutable sources, a schema, ingestion, filing answers, periodic consolidation.
upkeep:
  - '(?i)immutable|never (edit|modify) (the )?(raw|sources?)\b'
  - '(?i)\bschema\b'
  - '(?i)\bingest'
  - '(?i)\bfil(e|ed|ing)\b.{0,40}\banswers?\b|\banswers?\b.{0,40}\bfiled\b'
  - '(?i)\bconsolidat|\bperiodic(ally)?\b.{0,40}\b(lint|review|prune)'
