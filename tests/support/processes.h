#pragma once

#include "core/base/error.h"

#include <QJsonValue>
#include <QProcess>

namespace pupil::test {

struct Outcome {
    int status;
    QString output;
    QJsonValue json;
    QString errors;

    [[nodiscard]] QStringList classes() const;
    [[nodiscard]] QString unlessRefused(Error::Kind kind, const QStringList& facts) const; ///< As in suite.h.
};

/// Runs pupil-cli with --json, after a launcher and its flags if those are given.
[[nodiscard]] Outcome run(const QStringList& arguments, const QStringList& launcher = {});
void start(QProcess& process, const QStringList& arguments, const QStringList& launcher = {});
[[nodiscard]] Outcome outcomeOf(QProcess& process); ///< Waits for its end.

void startInShell(QProcess& process, const QString& line); ///< The one that shellLine() writes for.

void skipWithoutMpi();
[[nodiscard]] QStringList mpirun(int workers); ///< With none of the flags that Pupil's own start adds.
/// The process of the worker of that rank among those below `ancestor`, or 0. Linux only.
[[nodiscard]] qint64 workerProcess(qint64 ancestor, int rank);

/// Makes the device "plugin" the test double, with that fault, here and in child processes.
void useDouble(const char* fault);

} // namespace pupil::test

/// As VERIFY_REFUSED, for the Outcome of a command. The exit status must be that of the kind.
#define VERIFY_COMMAND_REFUSED(outcome, kind, ...)                                                           \
    QCOMPARE((outcome).unlessRefused(pupil::Error::Kind::kind, {__VA_ARGS__}), QString())
