#pragma once

#include <QDialog>

namespace pupil::ui {

class ExplanationView;
class ImageGrid;

/// A window that questions the model about a grid's current image. It deletes itself when closed.
class Inspector : public QDialog {
    Q_OBJECT
public:
    Inspector(ExplanationView* view, ImageGrid& grid, QWidget* parent); ///< It takes the view.

private:
    QString m_file;
};

} // namespace pupil::ui
