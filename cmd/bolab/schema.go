package main

import (
	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/internal/inventory"
	"github.com/bolab-project/bolab/schemas"
)

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema study|experiment",
		Short:     "Print a JSON Schema, with which an editor completes such files",
		Example:   "  bolab schema study > study.schema.json",
		ValidArgs: schemas.Names,
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, args []string) error {
			catalog := newCatalog(command)
			defer catalog.Close()
			components, err := inventory.Find(command.Context(), catalog, "")
			if err != nil {
				return err
			}
			schema, err := schemas.For(args[0], components)
			if err == nil {
				_, err = command.OutOrStdout().Write(schema)
			}
			return err
		},
	}
}
