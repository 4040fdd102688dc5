#include "tests/support/processes.h"

#include "core/base/text.h"
#include "core/distributed/launch.h"
#include "core/jobs/child.h"

#include <QDir>
#include <QJsonDocument>
#include <QTest>

namespace pupil::test {
namespace {

QByteArray contentOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

bool descendsFrom(qint64 process, qint64 ancestor) {
    while (process > 1 && process != ancestor) {
        process = QString(contentOf(fill("/proc/%1/stat", process)))
                      .section(u')', -1)
                      .section(u' ', 2, 2)
                      .toLongLong();
    }
    return process == ancestor;
}

} // namespace

QString Outcome::unlessRefused(Error::Kind kind, const QStringList& facts) const {
    const Error wanted({}, {}, kind);
    const QString message = json["error"].toString();
    const bool isRight =
        status == (wanted.isAboutInput() ? 2 : 1) && json["kind"] == wanted.kindKey() &&
        std::ranges::all_of(facts, [&](const QString& fact) { return message.contains(fact); });
    return isRight ? QString() : QString::number(status) + u' ' + output + errors;
}

QStringList Outcome::classes() const {
    return json["classes"].toObject().keys();
}

void start(QProcess& process, const QStringList& arguments, const QStringList& launcher) {
    const QStringList command =
        launcher + QStringList{commandLineProgram()} + arguments + QStringList{"--json"};
    process.start(command.first(), command.sliced(1));
}

Outcome outcomeOf(QProcess& process) {
    process.waitForFinished(-1);
    const QByteArray output = process.readAllStandardOutput();
    return {.status = process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            .output = QString::fromUtf8(output),
            .json = QJsonDocument::fromJson(output).object(),
            .errors = QString::fromUtf8(process.readAllStandardError())};
}

Outcome run(const QStringList& arguments, const QStringList& launcher) {
    QProcess process;
    start(process, arguments, launcher);
    return outcomeOf(process);
}

void skipWithoutMpi() {
    const QTest::ThrowOnSkipEnabler leavesTheTest;
    if (!hasMpi()) {
        QSKIP("This build has no MPI.");
    }
}

QStringList mpirun(int workers) {
    skipWithoutMpi();
    const QString launcher = workerCommand(2, {}).first();
    const QStringList local{"-hosts", "127.0.0.1", "-localhost", "127.0.0.1"};
    return QStringList{launcher} + (launcher.endsWith(u"hydra") ? local : QStringList()) +
           QStringList{"-n", toText(workers)};
}

void startInShell(QProcess& process, const QString& line) {
    QSysInfo::kernelType() == u"winnt" ? process.start("powershell", {"-NoProfile", "-Command", line})
                                       : process.start("sh", {"-c", line});
}

qint64 workerProcess(qint64 ancestor, int rank) {
    for (const QString& name : QDir("/proc").entryList({"[1-9]*"}, QDir::Dirs)) {
        if (descendsFrom(name.toLongLong(), ancestor) &&
            contentOf(fill("/proc/%1/environ", name))
                .split('\0')
                .contains("PMI_RANK=" + QByteArray::number(rank))) {
            return name.toLongLong();
        }
    }
    return 0;
}

void useDouble(const char* fault) {
    qputenv("PUPIL_TORCH_PLUGIN",
            QFile::encodeName(QCoreApplication::applicationDirPath() + "/pupil-double"));
    qputenv("PUPIL_DOUBLE_FAULT", fault);
}

} // namespace pupil::test
