// A model's file says nothing of the items that it has learnt from. Its run does, and is found by their
// fingerprint.
#pragma once

#include <QString>

namespace pupil {

/// Notes where the run lies, among the user's application data. A failure to is passed over.
void indexRun(const QString& runPath, const QString& fingerprint);

/// The run on that data which the file lies in, or else one that is indexed, or an empty text. Without a
/// fingerprint, only the run whose own file it is.
[[nodiscard]] QString runBehind(const QString& modelPath, const QString& fingerprint);

} // namespace pupil
