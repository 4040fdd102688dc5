#pragma once

#include <QStringList>

#include <iosfwd>

namespace pupil::cli {

/// Does what pupil-cli does with these arguments, which lack the program's name, and returns the exit status.
/// The result goes to `out`; progress, warnings and failures go to `errors`. It knows the tasks that are
/// registered.
[[nodiscard]] int run(const QStringList& arguments, std::ostream& out, std::ostream& errors);

} // namespace pupil::cli
