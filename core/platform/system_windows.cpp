#include "core/platform/system.h"

#include <QRegularExpression>
#include <QSysInfo>

#ifdef Q_OS_WIN // so that the linter can read this file anywhere
#include <qt_windows.h>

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

QStringList cardMakers(const QString& /*pciFolder*/) {
    QStringList found;
    DISPLAY_DEVICEW card{.cb = sizeof(DISPLAY_DEVICEW)};
    for (DWORD number = 0; EnumDisplayDevicesW(nullptr, number, &card, 0); ++number) {
        for (const char* maker : {"NVIDIA", "AMD", "Intel"}) {
            if (QString::fromWCharArray(card.DeviceString).contains(maker) && !found.contains(maker)) {
                found << maker;
            }
        }
    }
    return found;
}

QString nvidiaDriver() {
    return {};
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

void findDesktopFiles() {} // Qt asks Windows itself

} // namespace pupil

#endif
