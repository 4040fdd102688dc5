#pragma once

#include "core/live/verdict_log.h"
#include "core/task/image_reader.h"
#include "core/task/predictor.h"

namespace pupil {

/// Appends a row to a CSV file for each image that turns up in a folder or changes there. Images that the
/// CSV file already has, as they are now, are passed over. Use it on one thread.
class FolderWatch {
public:
    static constexpr double settleSeconds = 1; ///< A file is read once it has not changed for so long.
    static constexpr double patienceSeconds =
        30; ///< If it is still not whole after so long, its row says that.

    using Row = std::variant<Prediction, Unreadable>;
    using Listener = std::function<void(const Row&)>;

    /// Throws an Error if the CSV file is there with other columns, or another watch has it.
    FolderWatch(const Predictor& model, const QString& folder, const QString& csvPath);
    [[nodiscard]] Exposure exposure() const { return m_reader->exposure(); }
    [[nodiscard]] QStringList classes() const { return m_reader->classes(); }

    /// Looks through the folder once. `now` is in seconds, on any steady clock. While the folder or the CSV
    /// file is out of reach, the job's stage says why.
    void look(double now, Job& job, const Listener& listener);
    /// Looks again and again, until the job is told to finish or the time is over. Throws an Error if
    /// there are then rows that the CSV file cannot take.
    void run(Job& job, const Listener& listener, double seconds = std::numeric_limits<double>::infinity());

private:
    struct Sighting {
        QString stamp;
        double since = 0; ///< Its last change.
        double lastRead = 0;
        bool isOld = false;  ///< It was written well before the watch began.
        quint64 content = 0; ///< Its hash, while it has a blank.
    };

    void judge(const QString& file, double now, const Listener& listener);
    [[nodiscard]] std::optional<Row> rowFor(const QString& file, Sighting& sighting, double now);
    void save(double now);

    std::unique_ptr<ImageReader> m_reader;
    QString m_folder;
    VerdictLog m_log;
    Sighting m_foreignSave; ///< Of the CSV file, by another program.
    QHash<QString, Sighting> m_waiting;
    QString m_trouble;
    bool m_isFirstLook = true;
    bool m_wasInTrouble = false;
};

} // namespace pupil
