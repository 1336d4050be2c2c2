package process

import (
	"errors"
	"fmt"

	"golang.org/x/sys/windows"
)

func (id *identity) addSystem() { id.Start = startOf(windows.CurrentProcess()) }

func (id identity) isRunning() bool {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(id.PID))
	if err != nil {
		return !errors.Is(err, windows.ERROR_INVALID_PARAMETER) // there is no such process
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	event, _ := windows.WaitForSingleObject(handle, 0)
	return event != windows.WAIT_OBJECT_0 && startOf(handle) == id.Start
}

func startOf(process windows.Handle) string {
	var created, unused windows.Filetime
	_ = windows.GetProcessTimes(process, &created, &unused, &unused, &unused)
	return fmt.Sprint(created.Nanoseconds())
}
