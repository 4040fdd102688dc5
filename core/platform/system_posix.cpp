#include "core/platform/system.h"

#include <QDir>
#include <QRegularExpression>
#include <QScopeGuard>

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <clocale>

#ifdef Q_OS_MACOS
#include <sys/sysctl.h>
#include <xlocale.h>
#endif

namespace pupil {
namespace {

QString firstLineIn(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readLine()).trimmed() : QString();
}

/// LLVM's OpenMP spins for 200 ms and yields all the while, which starves training on a busy machine. It
/// reads the environment while LibTorch is loaded, so setting a variable here would be too late.
void letIdleThreadsSleep() {
    const auto setDefaults = reinterpret_cast<void (*)(const char*)>(dlsym(RTLD_DEFAULT, "kmp_set_defaults"));
    if (setDefaults != nullptr && !qEnvironmentVariableIsSet("KMP_BLOCKTIME")) {
        setDefaults("KMP_BLOCKTIME=200us|KMP_USE_YIELD=2");
    }
}
Q_CONSTRUCTOR_FUNCTION(letIdleThreadsSleep)

} // namespace

qint64 usableMemory() {
    qint64 bytes = qint64{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
    // A limit can stand on the process's control group or on any above it.
    for (QString group = firstLineIn("/proc/self/cgroup").section("::", 1) + u'/'; group.contains(u'/');) {
        group.truncate(group.lastIndexOf(u'/'));
        const qint64 limit = firstLineIn("/sys/fs/cgroup" + group + "/memory.max").toLongLong();
        bytes = limit > 0 ? std::min(bytes, limit) : bytes;
    }
    return bytes;
}

QString realArchitecture() {
#ifdef Q_OS_MACOS
    int translated = 0;
    size_t size = sizeof translated;
    if (sysctlbyname("sysctl.proc_translated", &translated, &size, nullptr, 0) == 0 && translated == 1) {
        return "arm64";
    }
#endif
    // An emulator answers uname() with the architecture that it imitates.
    const QString kernel = firstLineIn("/proc/sys/kernel/arch").replace("aarch64", "arm64");
    return kernel == "arm64" || kernel == "x86_64" ? kernel : QSysInfo::currentCpuArchitecture();
}

QStringList gpuMakers(const QString& pciFolder) {
    const QMap<QString, QString> makers{{"0x10de", "NVIDIA"}, {"0x1002", "AMD"}, {"0x8086", "Intel"}};
    QStringList found;
    for (const QFileInfo& slot : QDir(pciFolder).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        const QString maker = makers.value(firstLineIn(slot.filePath() + "/vendor"));
        if (!maker.isEmpty() && firstLineIn(slot.filePath() + "/class").startsWith("0x03")) {
            found << maker;
        }
    }
    found.removeDuplicates();
    return found;
}

QString nvidiaDriver() {
    return firstLineIn("/sys/module/nvidia/version");
}

bool awaitsCameraPermission() {
    // [AVCaptureDevice authorizationStatusForMediaType: AVMediaTypeVideo], if those are loaded.
    const auto classNamed = reinterpret_cast<void* (*)(const char*)>(dlsym(RTLD_DEFAULT, "objc_getClass"));
    const auto selector = reinterpret_cast<void* (*)(const char*)>(dlsym(RTLD_DEFAULT, "sel_registerName"));
    const auto send = reinterpret_cast<long (*)(void*, void*, void*)>(dlsym(RTLD_DEFAULT, "objc_msgSend"));
    const auto* video = static_cast<void* const*>(dlsym(RTLD_DEFAULT, "AVMediaTypeVideo"));
    constexpr long notDetermined = 0;
    return video != nullptr && send(classNamed("AVCaptureDevice"),
                                    selector("authorizationStatusForMediaType:"), *video) == notDetermined;
}

QString programFileName(const QString& name) {
    return name;
}

QStringList localLauncher(int processes) {
    // Without the launcher's own clean-up, the first worker mostly outlives another's death and saves a
    // checkpoint.
    return QString("mpiexec.hydra -launcher fork -hosts 127.0.0.1 -localhost 127.0.0.1 -disable-auto-cleanup "
                   "-n %1")
        .arg(processes)
        .split(u' ');
}

QString shellLine(const QStringList& command) {
    static const QRegularExpression plain(R"(\A[\w./:,+-][\w./:,+=-]*\z)");
    QStringList words;
    for (QString word : command) {
        words << (word.contains(plain) ? word : u'\'' + word.replace("'", R"('\'')") + u'\'');
    }
    return words.join(u' ');
}

void inUtf8Locale(const std::function<void()>& work) {
    // Null if there is no such locale, which leaves the thread's as it is.
    static const auto utf8 =
        newlocale(LC_CTYPE_MASK, QSysInfo::kernelType() == u"darwin" ? "UTF-8" : "C.UTF-8", {});
    const auto restore = qScopeGuard([before = uselocale(utf8)] { uselocale(before); });
    work();
}

void findDesktopFiles() {
    for (const auto& [variable, path] :
         {std::pair("FONTCONFIG_FILE", "/etc/fonts/fonts.conf"), std::pair("FONTCONFIG_PATH", "/etc/fonts"),
          std::pair("XKB_CONFIG_ROOT", "/usr/share/X11/xkb"),
          std::pair("XLOCALEDIR", "/usr/share/X11/locale")}) {
        if (!qEnvironmentVariableIsSet(variable) && QFile::exists(path)) {
            qputenv(variable, path);
        }
    }
}

std::span<char> reservePages(size_t bytes) {
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return {};
    }
#ifdef MADV_HUGEPAGE
    madvise(start, bytes, MADV_HUGEPAGE);
#endif
    return {static_cast<char*>(start), bytes};
}

void discardPages(std::span<char> pages) {
    madvise(pages.data(), pages.size(), MADV_DONTNEED);
}

void releasePages(std::span<char> pages) {
    munmap(pages.data(), pages.size());
}

} // namespace pupil
