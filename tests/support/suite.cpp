#include "tests/support/suite.h"

#include "core/base/files.h"

#include <QDir>
#include <QMap>
#include <QSettings>
#include <QStandardPaths>

namespace pupil::test {
namespace {

QMap<QString, QObject* (*)()>& suites() {
    static QMap<QString, QObject* (*)()> all;
    return all;
}

} // namespace

bool registerSuite(const char* sourceFile, QObject* (*make)()) noexcept {
    suites()[QFileInfo(sourceFile).baseName()] = make;
    return true;
}

OwnHome::OwnHome() {
    for (const char* variable : {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "PUPIL_CACHE_DIR"}) {
        qputenv(variable, filePath(variable).toUtf8());
    }
    QDir().mkpath(filePath("XDG_CONFIG_HOME"));
    writeFile(filePath("XDG_CONFIG_HOME/user-dirs.dirs"), "XDG_DOCUMENTS_DIR=\"" + path().toUtf8() + "\"\n");
    if (QSysInfo::kernelType() != u"linux") { // where those variables mean nothing
        QStandardPaths::setTestModeEnabled(true);
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, filePath("XDG_CONFIG_HOME"));
    }
}

int runSuite(QStringList arguments) {
    const auto make = suites().value(arguments.value(1));
    if (make == nullptr) {
        qWarning() << "Name one of" << suites().keys();
        return 2;
    }
    arguments.removeAt(1);
    const OwnHome home;
    const std::unique_ptr<QObject> suite(make());
    return QTest::qExec(suite.get(), arguments);
}

QString errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.message();
    }
    return {};
}

QString realData(const QString& path) {
    const QDir folder(qEnvironmentVariable("PUPIL_TEST_DATA", PUPIL_DEFAULT_TEST_DATA));
    return folder.exists() ? QDir::cleanPath(folder.filePath(path)) : QString();
}

} // namespace pupil::test
