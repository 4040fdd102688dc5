#pragma once

#include "core/vision/explainer.h"
#include "ui/app/state/review_state.h"
#include "ui/tasks/task_ui.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QPushButton;

namespace pupil::ui {

class ExplainedImage;
class NearestStrip;

/// One image to question the model with: crop it, cover parts, see where the model looks and what it is
/// like.
class ExplanationView : public QWidget {
    Q_OBJECT
public:
    ExplanationView(DataState& state, ModelState& model, ReviewState& review);
    void load(const QString& path); ///< An empty path clears it.
    void setShowsHeat(bool showsHeat);
    [[nodiscard]] ExplainedImage& canvas() const { return *m_image; }

Q_SIGNALS:
    void answered(const pupil::Prediction& prediction, const QStringList& classes);
    void failed(const QString& message);

private:
    [[nodiscard]] QWidget* makeTools();
    [[nodiscard]] QWidget* makeHeatControls();
    void ask();
    void showHeat();
    [[nodiscard]] TaskUi::HeatMaps heatMaps() const;

    ModelState& m_model;
    ExplainedImage* m_image;
    QCheckBox* m_showsHeat;
    QComboBox* m_heatClass;
    QPushButton* m_reset;
    NearestStrip* m_nearest;
    QString m_path;
    std::shared_ptr<const Explainer> m_explainer;
    Reply m_reply;
    bool m_isBehind = false;
    JobRunner m_asker{this};
};

} // namespace pupil::ui
