#include "tests/support/suite.h"

#include "core/base/files.h"

#include <QDir>
#include <QMap>
#include <QRegularExpression>
#include <QSettings>
#include <QStandardPaths>
#include <QTextStream>

namespace pupil::test {
namespace {

QMap<QString, QObject* (*)()>& suites() {
    static QMap<QString, QObject* (*)()> all;
    return all;
}

/// From a log in the Test Anything Protocol, which has a line for each row of each function.
int statusAfter(int failures, const QString& suite, const QString& log) {
    static const QRegularExpression result(R"(^ok \d+ - (.*?\))(?: # (SKIP) ?(.*)| # TODO.*)?$)");
    static const QRegularExpression fixture(R"(^(init|cleanup)TestCase\(\)$)");
    QStringList skips;
    bool ranAny = false;
    for (const QString& line : log.split(u'\n')) {
        if (const auto match = result.match(line.trimmed()); match.hasCaptured(2)) {
            skips << suite + "::" + match.captured(1) + ": " + match.captured(3) + u'\n';
        } else {
            ranAny = ranAny || (match.hasMatch() && !match.captured(1).contains(fixture));
        }
    }
    constexpr int skipped = 77;
    failures = std::min(failures, skipped - 1);
    if (skips.isEmpty()) {
        return failures;
    }
    QTextStream(stdout) << "Skipped: " << skips.size() << '\n';
    if (QFile file(qEnvironmentVariable("PUPIL_SKIP_LOG"));
        !file.fileName().isEmpty() && file.open(QIODevice::Append | QIODevice::Unbuffered)) {
        file.write(skips.join(QString()).toUtf8()); // at once, as other suites write there too
    }
    return failures == 0 && !ranAny ? skipped : failures;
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
    QDir().mkpath(filePath("t"));
    qputenv("TMPDIR", filePath("t").toUtf8()); // a child that is killed leaves its temporary files
    QFile::setPermissions(path(), QFile::Permissions(0x7711)); // ReadOnly acts as another user
    QFile::setPermissions(filePath("t"), QFile::Permissions(0x7777));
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
    const QString name = arguments.takeAt(1);
    const OwnHome home;
    const QTemporaryDir scratch;
    const QString log = scratch.filePath("results.tap");
    if (!arguments.contains("-o")) {
        arguments << "-o" << "-,txt";
    }
    const std::unique_ptr<QObject> suite(make());
    const int failures = QTest::qExec(suite.get(), arguments << "-o" << log + ",tap");
    return statusAfter(failures, name, QFile::exists(log) ? readFile(log, 1 << 30) : QByteArray());
}

QString errorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.message();
    }
    return {};
}

QString unlessRefused(const std::function<void()>& action, Error::Kind kind, const QStringList& facts) {
    try {
        action();
    } catch (const Error& error) {
        const bool hasFacts =
            std::ranges::all_of(facts, [&](const QString& fact) { return error.message().contains(fact); });
        return error.kind() == kind && hasFacts ? QString()
                                                : QString(error.kindKey()) + ": " + error.message();
    }
    return "Nothing was refused.";
}

QString realData(const QString& path) {
    const QDir folder(qEnvironmentVariable("PUPIL_TEST_DATA", PUPIL_DEFAULT_TEST_DATA));
    return folder.exists() ? QDir::cleanPath(folder.filePath(path)) : QString();
}

} // namespace pupil::test
