#pragma once

// Memory straight from the system. A page costs nothing until it is first written.

#include <span>

namespace pupil {

[[nodiscard]] std::span<char> reservePages(size_t bytes); ///< Empty if the system refuses.
void discardPages(std::span<char> pages);                 ///< They stay reserved, but their content is lost.
void releasePages(std::span<char> pages);

} // namespace pupil
