#pragma once

namespace pupil {

/// While any of these lives, the memory of large tensors is kept for the next ones. Otherwise each step
/// hands its pages back to the system, which has to clear them again for the next step.
class KeepPages {
public:
    KeepPages();
    KeepPages(const KeepPages&) = delete;
    KeepPages& operator=(const KeepPages&) = delete;
    ~KeepPages();
};

} // namespace pupil
