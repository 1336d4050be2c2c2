package main

import "github.com/spf13/cobra"

func studyCommands() []*cobra.Command { return nil }
