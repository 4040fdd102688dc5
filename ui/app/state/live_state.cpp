#include "ui/app/state/live_state.h"

#include "core/live/recording.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/images.h"

#include <QRandomGenerator>

#include <thread>

namespace pupil::ui {

/// It lives on the player's thread.
class LiveState::Playback {
public:
    Playback(LiveState& state, const QString& source, cv::Size resolution, BackgroundJob& job)
        : m_state(state), m_job(job), m_video(source, resolution, job) {}
    Playback(const Playback&) = delete;
    Playback& operator=(const Playback&) = delete;
    ~Playback() { handOver(); } // also when a camera fails

    void run() {
        m_job.report(tr("Playing"));
        const double began = m_job.seconds();
        for (auto frame = m_video.next(); frame && !m_job.isFinishingEarly(); frame = m_video.next()) {
            m_job.yield();
            const Wishes wishes = m_state.wishes();
            record(*frame, wishes);
            const double lead = m_video.isCamera() ? 0 : began + frame->seconds - m_job.seconds();
            if (lead > -0.25 || frame->number % 25 == 0) { // a file keeps its pace, as a camera would
                show(*frame, wishes);
            }
            std::this_thread::sleep_for(std::chrono::duration<double>(
                std::clamp(began + frame->seconds - m_job.seconds(), 0.0, m_video.isCamera() ? 0.0 : 1.0)));
        }
    }

private:
    void record(const Frame& frame, const Wishes& wishes) {
        if (wishes.className != m_className) {
            handOver();
            m_className = wishes.className;
            const quint64 clip =
                m_video.isCamera() ? QRandomGenerator::global()->generate64() : m_video.clip();
            m_recording = m_className.isEmpty()
                              ? nullptr
                              : std::make_shared<Recording>(clip, m_className, wishes.perSecond);
        }
        if (m_recording) {
            m_recording->offer(frame);
        }
    }

    void show(const Frame& frame, const Wishes& wishes) {
        if (std::exchange(m_model, wishes.model) != wishes.model) {
            m_judge = m_model ? std::make_unique<FrameJudge>(*m_model) : nullptr;
        }
        if (!m_state.m_isShowing.exchange(true)) {
            const Shot shot{.image = toImage(frame.pixels),
                            .verdict = m_judge ? std::optional(m_judge->judge(frame)) : std::nullopt,
                            .classes = m_judge ? m_judge->classes() : QStringList(),
                            .recorded = m_recording ? m_recording->count() : 0,
                            .warning = m_video.warning()};
            m_job.deliver([&state = m_state, shot] {
                state.m_isShowing = false;
                Q_EMIT state.shot(shot);
            });
        }
    }

    void handOver() {
        if (m_recording && m_recording->count() > 0) {
            m_job.deliver([&data = m_state.m_data,
                           addition = DataState::Addition{.paths = {m_recording->folder()},
                                                          .className = m_className,
                                                          .owner = m_recording}] { data.add(addition); });
        }
    }

    LiveState& m_state;
    BackgroundJob& m_job;
    Video m_video;
    PredictorPointer m_model;
    std::unique_ptr<FrameJudge> m_judge;
    QString m_className;
    std::shared_ptr<Recording> m_recording;
};

LiveState::LiveState(DataState& data, ModelState& model) : m_data(data), m_model(model) {
    connect(&model, &ModelState::modelChanged, this, [this] {
        const std::scoped_lock lock(m_mutex);
        m_wishes.model = reader();
    });
    connect(&m_player, &JobRunner::stateChanged, this, [this] {
        if (!m_player.isRunning()) {
            stopRecording();
        }
    });
}

PredictorPointer LiveState::reader() const {
    const PredictorPointer model = m_model.current();
    return model && taskUiFor(*model).hasStep(Step::Live) ? model : nullptr;
}

LiveState::Wishes LiveState::wishes() const {
    const std::scoped_lock lock(m_mutex);
    return m_wishes;
}

void LiveState::play(const QString& source, const QString& resolution) {
    m_isShowing = false;
    m_player.start(
        [this, source, resolution](BackgroundJob& job) {
            Playback(*this, source, parseResolution(resolution), job).run();
            return true;
        },
        [](bool /*hasEnded*/) {});
}

void LiveState::record(const QString& className, double perSecond) {
    {
        const std::scoped_lock lock(m_mutex);
        m_wishes.className = className;
        m_wishes.perSecond = perSecond;
    }
    Q_EMIT recordingChanged();
}

bool LiveState::isRecording() const {
    return !wishes().className.isEmpty();
}

void LiveState::watch(const QString& folder, const QString& table) {
    if (const PredictorPointer model = reader()) {
        m_watcher.start(
            [this, model, folder, table](BackgroundJob& job) {
                job.report(tr("Watching a folder"));
                FolderWatch folderWatch(*model, folder, table);
                folderWatch.run(job, [&](const FolderWatch::Row& row) {
                    job.deliver(
                        [this, row, classes = folderWatch.classes(), exposure = folderWatch.exposure()] {
                            Q_EMIT rowAppended(row, classes, exposure);
                        });
                });
                return true;
            },
            [](bool /*hasEnded*/) {});
    }
}

} // namespace pupil::ui
