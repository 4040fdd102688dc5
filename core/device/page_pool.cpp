#include "core/device/page_pool.h"

#include "core/platform/system.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/alloc_cpu.h>

#include <map>
#include <mutex>

namespace pupil {
namespace {

constexpr size_t smallestKept = size_t{128} << 10;
constexpr size_t granule = size_t{64} << 10; ///< Whole pages on any system.

/// Cuts pieces out of large slabs and joins them again, so that pages serve tensors of any size in turn.
/// Taking the lowest piece that fits keeps the pages that were ever touched few.
class Pool final : public c10::Allocator {
public:
    static Pool& instance() {
        // Never destroyed: tensors can outlive main().
        static Pool* const pool = [] {
            auto* made = new Pool;
            c10::SetCPUAllocator(made, 1);
            return made;
        }();
        return *pool;
    }

    c10::DataPtr allocate(size_t bytes) override {
        void* data = bytes >= smallestKept ? take((bytes / granule + 1) * granule) : nullptr;
        data = data != nullptr ? data : c10::alloc_cpu(bytes);
        return {data, data, raw_deleter(), c10::kCPU};
    }
    [[nodiscard]] c10::DeleterFnPtr raw_deleter() const override {
        return [](void* data) {
            if (!instance().giveBack(static_cast<char*>(data))) {
                c10::free_cpu(data);
            }
        };
    }
    void copy_data(void* to, const void* from, size_t bytes) const override {
        default_copy_data(to, from, bytes);
    }

    void countKeepers(int change) {
        const std::scoped_lock lock(m_mutex);
        m_keepers += change;
        trim();
    }

private:
    using Place = std::pair<size_t, size_t>; ///< A slab's number, and an offset in it.

    void* take(size_t bytes) {
        const std::scoped_lock lock(m_mutex);
        if (m_keepers == 0) {
            return nullptr;
        }
        auto piece = std::ranges::find_if(m_idle, [bytes](const auto& idle) { return idle.second >= bytes; });
        if (piece == m_idle.end()) {
            constexpr size_t slabBytes = size_t{512} << 20;
            const std::span<char> slab = reservePages(std::max(bytes, slabBytes));
            if (slab.empty()) {
                return nullptr;
            }
            m_slabs[++m_lastSlab] = slab;
            piece = m_idle.emplace(Place(m_lastSlab, 0), slab.size()).first;
        }
        const auto [place, room] = *piece;
        m_idle.erase(piece);
        if (room > bytes) {
            m_idle[{place.first, place.second + bytes}] = room - bytes;
        }
        char* data = m_slabs[place.first].data() + place.second;
        m_lent[data] = {place, bytes};
        return data;
    }

    bool giveBack(char* data) {
        const std::scoped_lock lock(m_mutex);
        const auto lent = m_lent.extract(data);
        if (!lent) {
            return false;
        }
        const auto piece = m_idle.insert(lent.mapped()).first;
        joinWithNext(piece);
        if (piece != m_idle.begin()) {
            joinWithNext(std::prev(piece));
        }
        trim();
        return true;
    }

    void joinWithNext(std::map<Place, size_t>::iterator piece) {
        if (const auto next = m_idle.extract({piece->first.first, piece->first.second + piece->second})) {
            piece->second += next.mapped();
        }
    }

    /// With no keeper, idle pages go back to the system, and so do slabs that are wholly idle.
    void trim() {
        if (m_keepers > 0) {
            return;
        }
        for (auto piece = m_idle.begin(); piece != m_idle.end();) {
            const auto [number, offset] = piece->first;
            if (piece->second == m_slabs[number].size()) {
                releasePages(m_slabs.extract(number).mapped());
                piece = m_idle.erase(piece);
            } else {
                discardPages(m_slabs[number].subspan(offset, piece->second));
                ++piece;
            }
        }
    }

    std::mutex m_mutex;
    int m_keepers = 0;
    size_t m_lastSlab = 0;
    std::map<size_t, std::span<char>> m_slabs;
    std::map<Place, size_t> m_idle;
    std::map<char*, std::pair<Place, size_t>> m_lent;
};

} // namespace

KeepPages::KeepPages() {
    Pool::instance().countKeepers(1);
}

KeepPages::~KeepPages() {
    Pool::instance().countKeepers(-1);
}

} // namespace pupil
