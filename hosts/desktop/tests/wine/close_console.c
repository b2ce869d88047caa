// Tells moai-host.exe that its console is closing, which Wine's console does not do. Like Windows, it starts a thread
// in that process.
#include <windows.h>
#include <tlhelp32.h>

int main(void) {
    LPTHREAD_START_ROUTINE routine = (void *)GetProcAddress(GetModuleHandleA("kernel32"), "CtrlRoutine");
    HANDLE processes = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32 entry = {.dwSize = sizeof entry};
    for (BOOL more = Process32First(processes, &entry); more; more = Process32Next(processes, &entry)) {
        if (strcmp(entry.szExeFile, "moai-host.exe") == 0) {
            HANDLE game = OpenProcess(PROCESS_ALL_ACCESS, FALSE, entry.th32ProcessID);
            return !CreateRemoteThread(game, NULL, 0, routine, (void *)CTRL_CLOSE_EVENT, 0, NULL);
        }
    }
    return 1;
}
