#pragma once

#include "ui/pages/data/annotation_canvas.h"
#include "ui/tasks/segment/mask_editor.h"

#include <QCheckBox>
#include <QSpinBox>

namespace pupil::ui {

/// For painting masks. After each stroke it shows what the strokes so far suggest for all of the image.
class MaskCanvas : public AnnotationCanvas {
    Q_OBJECT
public:
    MaskCanvas(ImageGrid& grid, DataState& state, std::function<void()> close);

protected:
    void clear() override { m_editor->lock(); }
    void showItem(const Item& item, bool isNew) override;
    [[nodiscard]] bool isDrawing() const override { return m_editor->isDrawing(); }
    [[nodiscard]] QString statusText() override;

private:
    [[nodiscard]] MaskEditor::Tool tool() const { return MaskEditor::Tool{m_tool->currentIndex()}; }
    void guess();

    std::shared_ptr<StrokeLearner> m_learner = std::make_shared<StrokeLearner>();
    QList<Box> m_guessedFrom;
    MaskEditor* m_editor;
    QComboBox* m_tool;
    QSpinBox* m_width;
    QCheckBox* m_predicts;
    QPushButton* m_rest;
};

} // namespace pupil::ui
