#pragma once

#include "core/live/folder_watch.h"
#include "core/live/frame_judge.h"
#include "ui/app/state/data_state.h"
#include "ui/app/state/model_state.h"

namespace pupil::ui {

/// The camera or video that is playing, and the folder that is being watched.
class LiveState : public QObject {
    Q_OBJECT

public:
    struct Shot {
        QImage image;
        std::optional<FrameVerdict> verdict; ///< If there is a model.
        QStringList classes;
        int recorded = 0;
        QString warning;
    };

    LiveState(DataState& data, ModelState& model);

    void play(const QString& source, const QString& resolution = {}); ///< See Video.
    /// Frames go to the project as one clip of that class, when the recording or the video ends.
    void record(const QString& className, double perSecond);
    void stopRecording() { record({}, 0); }
    [[nodiscard]] bool isRecording() const;
    void watch(const QString& folder, const QString& table); ///< With the model as it is now.

    [[nodiscard]] PredictorPointer reader() const; ///< The model in use, if it reads images.
    [[nodiscard]] JobRunner& player() { return m_player; }
    [[nodiscard]] JobRunner& watcher() { return m_watcher; }

Q_SIGNALS:
    void shot(const pupil::ui::LiveState::Shot& shot);
    void recordingChanged();
    void rowAppended(const pupil::FolderWatch::Row& row, const QStringList& classes,
                     const pupil::Exposure& exposure);

private:
    /// What the player's thread reads for each frame.
    struct Wishes {
        PredictorPointer model;
        QString className;
        double perSecond = 0;
    };
    class Playback;
    [[nodiscard]] Wishes wishes() const;

    DataState& m_data;
    ModelState& m_model;
    mutable std::mutex m_mutex;
    Wishes m_wishes;
    std::atomic<bool> m_isShowing = false; ///< A shot is on its way, and later ones are dropped.
    JobRunner m_player;
    JobRunner m_watcher;
};

} // namespace pupil::ui
