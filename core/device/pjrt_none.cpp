#include "core/device/pjrt.h"

namespace pupil::pjrt {
namespace {

[[noreturn]] void refuse() {
    throw Error(tr("This build of Pupil has no XLA support."), tr("Build it with PUPIL_PJRT_DIR set."),
                Error::Kind::Unsupported);
}

} // namespace

bool isBuilt() {
    return false;
}

QString platform() {
    refuse();
}

Version version() {
    refuse();
}

Executable compile(std::string /*program*/) { // NOLINT(performance-unnecessary-value-param): as declared
    refuse();
}

} // namespace pupil::pjrt
