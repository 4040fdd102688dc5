#include "ui/canvas/click_outliner.h"

#include "ui/widgets/parts.h"

namespace pupil::ui {

ClickOutliner::ClickOutliner(QObject* parent) : QObject(parent) {
    for (JobRunner* runner : {&m_ahead, &m_clicks}) {
        connect(runner, &JobRunner::stateChanged, this, &ClickOutliner::stateChanged);
        connect(runner, &JobRunner::failed, this, [this, runner](const QString& message) {
            if (runner == &m_clicks || m_begun == m_files.value(0)) {
                m_problem = withoutFlags(message);
                m_waiting.clear();
            }
            Q_EMIT stateChanged();
        });
    }
    connect(&m_clicks, &JobRunner::stateChanged, this, [this] { m_ahead.setPaused(m_clicks.isRunning()); });
}

void ClickOutliner::setImages(const QStringList& files, const Exposure& exposure) {
    m_clicks.cancel();
    m_waiting.clear();
    m_problem.clear();
    const bool goesOn = m_ahead.isRunning() && exposure == m_exposure && files.value(0) == m_begun;
    m_files = files;
    m_exposure = exposure;
    if (!goesOn) {
        m_ahead.cancel();
        lookAhead();
    }
}

void ClickOutliner::lookAhead() {
    const auto next = std::ranges::find_if(
        m_files, [this](const QString& file) { return !m_outliner->isPrepared(file, m_exposure); });
    if (next != m_files.end()) {
        m_begun = *next;
        m_ahead.start(
            [outliner = m_outliner, file = m_begun, exposure = m_exposure](Job& job) {
                outliner->prepare(file, exposure, job);
                return true;
            },
            [this](bool /*isDone*/) {
                lookAhead();
                answer();
            });
    }
}

void ClickOutliner::outline(const OutlinePrompt& prompt, const std::function<void(const Mask&)>& done) {
    m_problem.clear();
    m_waiting.emplace_back(prompt, done);
    if (!m_ahead.isRunning()) {
        lookAhead();
    }
    answer();
}

void ClickOutliner::answer() {
    if (!m_waiting.isEmpty() && !m_clicks.isRunning() &&
        m_outliner->isPrepared(m_files.value(0), m_exposure)) {
        const OutlinePrompt prompt = m_waiting.first().first;
        const std::function<void(const Mask&)> done = m_waiting.takeFirst().second;
        m_clicks.start([outliner = m_outliner, file = m_files.first(), exposure = m_exposure,
                        prompt](Job& job) { return outliner->outline(file, exposure, prompt, job); },
                       [this, done](const Mask& mask) {
                           if (!mask.isEmpty()) {
                               done(mask);
                           }
                           answer();
                       });
    }
}

QString ClickOutliner::statusText() const {
    const Job* job = m_ahead.job();
    if (job == nullptr || m_begun != m_files.value(0)) {
        return m_problem;
    }
    const Progress progress = job->progress();
    return progress.total > 0 ? fill(tr("%1: %2%"), progress.stage, 100 * progress.done / progress.total)
                              : tr("Getting ready for clicks…");
}

} // namespace pupil::ui
