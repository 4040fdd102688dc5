// The readers of untrusted input that Pupil has written itself.
#pragma once

#include <QByteArrayList>
#include <QMap>

#include <functional>

namespace pupil::test {

struct FuzzedReader {
    QByteArrayList examples;                     ///< Sound ones.
    std::function<void(const QByteArray&)> read; ///< It may throw an Error, and nothing else.
};

/// Each is made when it is asked for, as some first train a model.
[[nodiscard]] const QMap<QString, FuzzedReader (*)()>& fuzzedReaders();

} // namespace pupil::test
