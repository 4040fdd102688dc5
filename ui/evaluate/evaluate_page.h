#pragma once

#include "ui/widgets/page.h"

namespace pupil::ui {

/// How the latest run did on its validation pictures.
class EvaluatePage : public Page {
    Q_OBJECT
public:
    explicit EvaluatePage(Workbench& bench);
};

} // namespace pupil::ui
