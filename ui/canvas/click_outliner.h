#pragma once

#include "core/jobs/job_runner.h"
#include "core/vision/outliner.h"

namespace pupil::ui {

/// Turns clicks into outlines. It looks at the image in view and at the next ones ahead, so that a click need
/// not wait.
class ClickOutliner : public QObject {
    Q_OBJECT
public:
    explicit ClickOutliner(QObject* parent);

    /// The first is in view. With none it rests.
    void setImages(const QStringList& files, const Exposure& exposure);
    /// `done` gets a mask that is not empty, unless the image in view has changed by then.
    void outline(const OutlinePrompt& prompt, const std::function<void(const Mask&)>& done);

    [[nodiscard]] bool isWorking() const { return m_ahead.isRunning() || m_clicks.isRunning(); }
    [[nodiscard]] QString statusText() const; ///< Empty unless a click would wait, or has failed.

Q_SIGNALS:
    void stateChanged();

private:
    void lookAhead();
    void answer();

    std::shared_ptr<Outliner> m_outliner = std::make_shared<Outliner>();
    QStringList m_files;
    Exposure m_exposure;
    QString m_begun; ///< The one that is being looked at.
    QString m_problem;
    QList<std::pair<OutlinePrompt, std::function<void(const Mask&)>>> m_waiting;
    JobRunner m_ahead{this};
    JobRunner m_clicks{this};
};

} // namespace pupil::ui
