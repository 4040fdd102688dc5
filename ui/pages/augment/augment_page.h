#pragma once

#include "ui/widgets/page.h"

namespace pupil::ui {

class DataState;
class ProjectState;

/// Sets how images are preprocessed and augmented for training, beside a live preview.
class AugmentPage : public Page {
    Q_OBJECT
public:
    AugmentPage(ProjectState& project, DataState& state);
};

} // namespace pupil::ui
