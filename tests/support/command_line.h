#pragma once

#include "app/cli/run.h"
#include "tests/support/processes.h"

#include <QJsonDocument>

#include <sstream>

namespace pupil::test {

/// As run(), but in this process, so with the tasks that a test has registered.
[[nodiscard]] inline Outcome runInProcess(const QStringList& arguments) {
    std::ostringstream out;
    std::ostringstream errors;
    const int status = cli::run(arguments + QStringList{"--json"}, out, errors);
    const QByteArray output = QByteArray::fromStdString(out.str());
    return {.status = status,
            .output = QString::fromUtf8(output),
            .json = QJsonDocument::fromJson(output).object(),
            .errors = QString::fromStdString(errors.str())};
}

} // namespace pupil::test

#define VERIFY_SUCCEEDED(outcome)                                                                            \
    QVERIFY2((outcome).status == 0, qPrintable((outcome).output + (outcome).errors))
