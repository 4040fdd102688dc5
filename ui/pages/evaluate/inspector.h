#pragma once

#include "ui/pages/data/image_grid.h"
#include "ui/pages/predict/explanation_view.h"

#include <QLabel>

namespace pupil::ui {

/// Questions the model about a grid's current image.
class Inspector : public QWidget {
    Q_OBJECT
public:
    Inspector(ExplanationView* view, ImageGrid& grid); ///< It takes the view.

Q_SIGNALS:
    void closeWanted();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void follow();

    ExplanationView* m_view;
    ImageGrid& m_grid;
    QLabel* m_about;
    QString m_file;
};

} // namespace pupil::ui
