#include "core/device/device.h"

#include <unistd.h>

qint64 pupil::physicalMemory() {
    return qint64{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
}
