#include "core/platform/pages.h"

#include <sys/mman.h>

namespace pupil {

std::span<char> reservePages(size_t bytes) {
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return {};
    }
#ifdef MADV_HUGEPAGE
    madvise(start, bytes, MADV_HUGEPAGE);
#endif
    return {static_cast<char*>(start), bytes};
}

void discardPages(std::span<char> pages) {
    madvise(pages.data(), pages.size(), MADV_DONTNEED);
}

void releasePages(std::span<char> pages) {
    munmap(pages.data(), pages.size());
}

} // namespace pupil
