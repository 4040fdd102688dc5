#pragma once

// Many test classes share one program, because linking LibTorch is slow. ctest runs each by its file's name.

#include "core/base/error.h"

#include <QTemporaryDir>
#include <QTest>

#include <functional>

namespace pupil::test {

bool registerSuite(const char* sourceFile, QObject* (*make)()) noexcept;
/// Moves settings, documents, runs and caches to a temporary folder, for this process and its children.
class OwnHome : QTemporaryDir {
public:
    OwnHome();
};

/// Runs the suite that the first argument names, in a home of its own.
int runSuite(QStringList arguments);

/// The message of the Error that `action` throws, or an empty text.
[[nodiscard]] QString errorOf(const std::function<void()>& action);

/// Empty if `action` throws an Error of that kind whose message gives each of the facts: the files, names,
/// numbers and flags that the user needs. Otherwise it says what happened.
[[nodiscard]] QString unlessRefused(const std::function<void()>& action, Error::Kind kind,
                                    const QStringList& facts);

/// A file or folder of the real test data, or an empty text where that is absent.
[[nodiscard]] QString realData(const QString& path);

} // namespace pupil::test

#define PUPIL_SUITE(Class)                                                                                   \
    const bool registered = pupil::test::registerSuite(__FILE__, []() -> QObject* { return new (Class); })

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& searched = (text);                                                                    \
        QVERIFY2(searched.contains(part), qPrintable("The text is: " + searched));                           \
    } while (false)

/// As in VERIFY_REFUSED(scanFolder(path, job), Missing, path).
#define VERIFY_REFUSED(statement, kind, ...)                                                                 \
    QCOMPARE(pupil::test::unlessRefused([&] { static_cast<void>(statement); }, pupil::Error::Kind::kind,     \
                                        {__VA_ARGS__}),                                                      \
             QString())

#define SKIP_WITHOUT_REAL_DATA()                                                                             \
    if (pupil::test::realData({}).isEmpty()) {                                                               \
        QSKIP("The real test data is absent. Set PUPIL_TEST_DATA to its folder.");                           \
    }
