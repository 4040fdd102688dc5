#include "core/platform/pages.h"

#ifdef _WIN32 // so that the linter can read this file anywhere
#include <qt_windows.h>

namespace pupil {

std::span<char> reservePages(size_t bytes) {
    void* start = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    return {static_cast<char*>(start), start != nullptr ? bytes : 0};
}

void discardPages(std::span<char> pages) {
    DiscardVirtualMemory(pages.data(), pages.size());
}

void releasePages(std::span<char> pages) {
    VirtualFree(pages.data(), 0, MEM_RELEASE);
}

} // namespace pupil

#endif
