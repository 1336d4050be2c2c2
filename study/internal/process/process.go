package process

import (
	"encoding/json"
	"os"
	"sync"
)

// Status is what can be told of a process from here.
type Status int

const (
	// Unknown processes ran on another machine, or in another container.
	Unknown Status = iota
	// Alive processes are running, though where the system gives no start time it may be their id that lives on.
	Alive
	// Dead processes have certainly ended.
	Dead
)

// identity holds what the system offers; a field that it lacks is empty.
type identity struct {
	Host    string `json:"host"`
	Machine string `json:"machine,omitempty"`
	Boot    string `json:"boot,omitempty"`
	// Namespace is the one in which PID has its meaning.
	Namespace string `json:"namespace,omitempty"`
	PID       int    `json:"pid"`
	// Start tells the process from a later one with its PID.
	Start string `json:"start,omitempty"`
}

var self = sync.OnceValue(func() identity {
	id := identity{PID: os.Getpid()}
	id.Host, _ = os.Hostname()
	id.addSystem()
	return id
})

// Self describes this process.
func Self() string {
	text, _ := json.Marshal(self()) // text and whole numbers always marshal
	return string(text)
}

// Check returns the status of the process that [Self] described.
func Check(description string) Status {
	var other identity
	here := self()
	switch err := json.Unmarshal([]byte(description), &other); {
	case err != nil || other.Host == "" || other.Host != here.Host || other.Machine != here.Machine:
		return Unknown
	case other.Boot != here.Boot && other.Boot != "" && here.Boot != "":
		return Dead
	case other.Namespace != here.Namespace:
		return Unknown
	case other.isRunning():
		return Alive
	}
	return Dead
}
