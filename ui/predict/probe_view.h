#pragma once

#include "core/insight/probe.h"
#include "ui/state/workbench.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QPushButton;

namespace pupil::ui {

class NearestStrip;
class ProbePicture;

/// One picture to question the model with: crop it, cover parts, see where the model looks and what it is
/// like.
class ProbeView : public QWidget {
    Q_OBJECT
public:
    explicit ProbeView(Workbench& bench);
    void load(const QString& path); ///< An empty path clears it.
    void setShowsHeat(bool showsHeat);

Q_SIGNALS:
    void answered(const pupil::Prediction& prediction, const QStringList& classes);

private:
    [[nodiscard]] QWidget* makeTools();
    void ask();
    void showHeat();

    ModelState& m_model;
    ProbePicture* m_picture;
    QCheckBox* m_showsHeat;
    QComboBox* m_heatClass;
    QPushButton* m_reset;
    NearestStrip* m_nearest;
    QString m_path;
    std::shared_ptr<const Probe> m_probe;
    Reply m_reply;
    bool m_isBehind = false;
    JobRunner m_asker{this};
};

} // namespace pupil::ui
