#include "core/platform/system.h"

#include <QLibrary>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QSysInfo>

#include <array>
#include <clocale>

#ifdef Q_OS_WIN // so that the linter can read this file anywhere
#include <windows.h>

namespace pupil {

qint64 usableMemory() {
    MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
    GlobalMemoryStatusEx(&status);
    return static_cast<qint64>(status.ullTotalPhys);
}

QString realArchitecture() {
    USHORT process = 0;
    USHORT native = 0;
    return IsWow64Process2(GetCurrentProcess(), &process, &native) && native == IMAGE_FILE_MACHINE_ARM64
               ? QString("arm64")
               : QSysInfo::currentCpuArchitecture();
}

QStringList gpuMakers(const QString& /*pciFolder*/) {
    QStringList found;
    DISPLAY_DEVICEW gpu{.cb = sizeof(DISPLAY_DEVICEW)};
    for (DWORD number = 0; EnumDisplayDevicesW(nullptr, number, &gpu, 0); ++number) {
        for (const char* maker : {"NVIDIA", "AMD", "Intel"}) {
            if (QString::fromWCharArray(gpu.DeviceString).contains(maker) && !found.contains(maker)) {
                found << maker;
            }
        }
    }
    return found;
}

QString nvidiaDriver() {
    QLibrary library("nvml"); // which comes with the driver
    const auto start = reinterpret_cast<int (*)()>(library.resolve("nvmlInit_v2"));
    const auto ask =
        reinterpret_cast<int (*)(char*, unsigned)>(library.resolve("nvmlSystemGetDriverVersion"));
    const auto end = reinterpret_cast<int (*)()>(library.resolve("nvmlShutdown"));
    std::array<char, 80> version{};
    if (start != nullptr && ask != nullptr && end != nullptr && start() == 0) {
        ask(version.data(), unsigned{version.size()});
        end();
    }
    return QString::fromLatin1(version.data());
}

bool awaitsCameraPermission() {
    return false;
}

QString programFileName(const QString& name) {
    return name + ".exe";
}

QStringList localLauncher(int processes) {
    return {"mpiexec", "-n", QString::number(processes)};
}

QString shellLine(const QStringList& command) {
    // PowerShell would rewrite what looks like a number, and it takes curly quotes for straight ones.
    static const QRegularExpression plain(R"(\A((--)?[a-z][a-z0-9-]*|[1-9]\d{0,8})\z)");
    static const QRegularExpression quote(R"((['\x{2018}-\x{201b}]))");
    QStringList words{"&"};
    for (QString word : command) {
        words << (word.contains(plain) ? word : u'\'' + word.replace(quote, R"(\1\1)") + u'\'');
    }
    return words.join(u' ');
}

void inUtf8Locale(const std::function<void()>& work) {
    const int mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    const auto restore = qScopeGuard([mode, before = std::string(std::setlocale(LC_CTYPE, nullptr))] {
        std::setlocale(LC_CTYPE, before.c_str());
        _configthreadlocale(mode);
    });
    std::setlocale(LC_CTYPE, ".utf8");
    work();
}

void findDesktopFiles() {} // Qt asks Windows itself

std::span<char> reservePages(size_t bytes) {
    void* start = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    return {static_cast<char*>(start), start != nullptr ? bytes : 0};
}

void discardPages(std::span<char> pages) {
    DiscardVirtualMemory(pages.data(), pages.size());
}

void releasePages(std::span<char> pages) {
    VirtualFree(pages.data(), 0, MEM_RELEASE);
}

} // namespace pupil

#endif
