package procgroup

import (
	"fmt"
	"io/fs"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// members is a job object. Windows kills its processes when its last handle
// closes, as ours does when we die.
type members struct {
	job    windows.Handle
	leader uint32
}

// RemoveOnExit has folder removed when this process ends, however it ends,
// unless cancel is called first. On Windows it does nothing.
func RemoveOnExit(folder string) (cancel func(), err error) { return func() {}, nil }

func start(cmd *exec.Cmd) (*members, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("creating a job object: %w", err)
	}
	m := &members{job: job}
	// The command starts suspended, so that it has no children before it is in the job.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED}
	if err := cmd.Start(); err != nil {
		m.release()
		return nil, err
	}
	m.leader = uint32(cmd.Process.Pid)
	if err := m.adoptLeader(); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		m.release()
		return nil, fmt.Errorf("putting %s in a job object: %w", cmd.Path, err)
	}
	return m, nil
}

func (m *members) adoptLeader() error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(m.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, m.leader)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	if err := windows.AssignProcessToJobObject(m.job, process); err != nil {
		return err
	}
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (m *members) alive() bool {
	var accounting struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		times                                 [4]int64
		pageFaults, total, active, terminated uint32
	}
	err := windows.QueryInformationJobObject(m.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounting)), uint32(unsafe.Sizeof(accounting)), nil)
	return err == nil && accounting.active > 0
}

func (m *members) filtering(fs.FileInfo) bool { return false }

func (m *members) leaderExited() bool { return false }

func (m *members) interrupt() {
	_ = windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, m.leader)
}

func (m *members) kill() { _ = windows.TerminateJobObject(m.job, 1) }

func (m *members) release() { _ = windows.CloseHandle(m.job) }
