#pragma once

#include "ui/widgets/page.h"

namespace pupil::ui {

/// Opens a folder, shows its pictures and labels them by rule.
class DataPage : public Page {
    Q_OBJECT
public:
    explicit DataPage(Workbench& bench);
};

} // namespace pupil::ui
