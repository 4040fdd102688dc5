#include "tests/support/fixtures.h"

#include <QTest>

#include <filesystem>

#ifdef Q_OS_UNIX
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#endif

namespace pupil::test {

void makeLink(const QString& target, const QString& link) {
    const QTest::ThrowOnSkipEnabler leavesTheTest;
    const std::filesystem::path to = QFileInfo(target).filesystemFilePath();
    const std::filesystem::path from = QFileInfo(link).filesystemFilePath();
    std::error_code failure;
    is_directory(to) ? create_directory_symlink(to, from, failure) : create_symlink(to, from, failure);
    if (failure && QSysInfo::kernelType() == u"winnt") {
        QSKIP("Windows makes links only in Developer Mode.");
    }
    if (failure) {
        throw std::system_error(failure);
    }
}

#ifdef Q_OS_UNIX

namespace {

void limitFileSize(rlim_t bytes) {
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = std::min(bytes, limit.rlim_max);
    setrlimit(RLIMIT_FSIZE, &limit);
}

} // namespace

ReadOnly::ReadOnly(QString folder) : m_folder(std::move(folder)) {
    QFile::setPermissions(m_folder, QFile::Permissions(0x5555));
    constexpr uid_t nobody = 65534;
    if (getuid() == 0 && seteuid(nobody) != 0) {
        throw std::runtime_error("Root's rights cannot be given up");
    }
}

ReadOnly::~ReadOnly() {
    std::ignore = seteuid(getuid());
    QFile::setPermissions(m_folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
}

FullDisk::FullDisk(qint64 bytesPerFile) {
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
    limitFileSize(bytesPerFile);
}

FullDisk::~FullDisk() {
    limitFileSize(RLIM_INFINITY);
}

#else

ReadOnly::ReadOnly(QString /*folder*/) {
    const QTest::ThrowOnSkipEnabler leavesTheTest;
    QSKIP("A read-only folder is made only on POSIX systems.");
}

ReadOnly::~ReadOnly() = default;

FullDisk::FullDisk(qint64 /*bytesPerFile*/) {
    const QTest::ThrowOnSkipEnabler leavesTheTest;
    QSKIP("A full disk is made only on POSIX systems.");
}

FullDisk::~FullDisk() = default;

#endif

} // namespace pupil::test
