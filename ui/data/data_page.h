#pragma once

#include "ui/widgets/page.h"

namespace pupil::ui {

class Browser;

/// Opens a project, shows its pictures and labels them.
class DataPage : public Page {
    Q_OBJECT
public:
    explicit DataPage(Workbench& bench);
    [[nodiscard]] QString chosenClass() const; ///< Empty unless one class is shown.

private:
    Browser* m_browser;
};

} // namespace pupil::ui
