#pragma once

#include "core/nn/architecture.h"
#include "core/training/setting.h"

namespace pupil {

struct RecommendSettings {
    Filter filter = Filter::Dot;
    int factors = 50; ///< Of each user and each item.

    [[nodiscard]] QList<Setting> declare() {
        return {choiceSetting("filter", filter, tr("the model of collaborative filtering"), filterChoices),
                setting("factors", factors, tr("Numbers that describe each user and each item"),
                        {QT_TR_NOOP("number of factors"), 1, factorLimit})};
    }
};

} // namespace pupil
