#pragma once

#include "ui/widgets/page.h"

namespace pupil::ui {

/// Sets how pictures are framed and varied for training, beside a live preview.
class AugmentPage : public Page {
    Q_OBJECT
public:
    explicit AugmentPage(Workbench& bench);
};

} // namespace pupil::ui
