package cli

import (
	"context"
	"fmt"
	"os"

	"auditdesk/render/escape"
	"auditdesk/ui/app/screens"
)

// home shows what can be done in the current folder.
func (a *App) home(ctx context.Context) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	menu := func() screens.Home {
		home := screens.Home{Title: "In " + dir}
		for _, entry := range a.Entries {
			if entry.Offer != nil {
				home.Offers = append(home.Offers, entry.Offer(&a.env, dir))
			}
		}
		return home
	}
	if a.env.Interactive {
		demo := &demo{app: a}
		return a.show(ctx, screens.Start{Home: func() screens.Home {
			home := menu()
			home.Offers = append(home.Offers, demo.offers(ctx)...)
			return home
		}})
	}
	out := a.Stdout
	if a.env.JSONL {
		out = a.Stderr
	}
	for _, offer := range menu().Offers {
		fmt.Fprintf(out, "%s\n    %s\n", offer.Title, escape.Line(offer.Status))
	}
	fmt.Fprintln(out, "\n'auditdesk demo' runs each workflow on built-in samples; 'auditdesk --help' lists the commands.")
	return nil
}
