// Package spec reads and checks a study's file. It opens no store and starts no plugin.
//
// To run a study's command once:
//
//	s, err := spec.Load("tune.yaml")
//	program, err := s.Runnable()
//	result, err := program.Run(ctx, command.Job{Setting: setting})
//	trial := s.Measured(setting, result.Values) // for a loop on s.Task()
package spec
