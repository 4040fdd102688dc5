#pragma once

#include "core/tasks/detect/proposer.h"
#include "ui/pages/data/annotation_canvas.h"
#include "ui/tasks/detect/box_editor.h"

#include <QCheckBox>
#include <QSpinBox>

namespace pupil::ui {

/// For drawing boxes. Once a few images have some, it proposes them on those that have none.
class Annotator : public AnnotationCanvas {
    Q_OBJECT
public:
    Annotator(ImageGrid& grid, ProjectState& project, DataState& state, std::function<void()> close);

protected:
    void clear() override;
    void showItem(const Item& item, bool isNew) override;
    [[nodiscard]] bool isDrawing() const override { return m_editor->isDragging(); }
    [[nodiscard]] QString statusText() override;
    void takeClass(const QString& name) override { m_editor->relabelSelection(name); }
    void confirm() override;
    void showEvent(QShowEvent* event) override;

private:
    enum class Click { Selects, AddsSquare, Outlines };

    void followTools();
    void keep(Origin origin, const QList<NamedBox>& boxes, const QString& title);
    void propose();
    void showProposals(const QList<NamedBox>& boxes);

    ProjectState& m_project;
    bool m_isTouched = false; ///< The user has changed this image's boxes, or turned the proposals down.
    QList<NamedBox> m_proposed;
    std::shared_ptr<BoxProposer> m_proposer = std::make_shared<BoxProposer>();

    BoxEditor* m_editor;
    QComboBox* m_clicks;
    QSpinBox* m_side;
    QCheckBox* m_proposes;
    QPushButton* m_accept;
    QPushButton* m_discard;
    QPushButton* m_empty;
};

} // namespace pupil::ui
