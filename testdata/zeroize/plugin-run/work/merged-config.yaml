version: 0.1.0
approved_wipe_funcs: [explicit_bzero]
cfg_analysis:
  enabled: true
poc_generation:
  enabled: true
  secret_fill_byte: 0x5A
