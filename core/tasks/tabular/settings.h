#pragma once

#include "core/training/setting.h"

namespace pupil {

struct TabularSettings {
    bool balance = false; ///< Weighs the loss so that rare classes count as much as common ones.

    [[nodiscard]] QList<Setting> declare() {
        return {setting("balance", balance, tr("Count rare classes as much as common ones"))
                    .with(Setting::Flag::Switch)};
    }
};

} // namespace pupil
