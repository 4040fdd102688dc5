#pragma once

#include "core/tasks/images/classifier.h"

#include <QFile>

namespace pupil {

/// Appends a row to a table for each picture that turns up in a folder or changes there. Pictures that the
/// table already has, as they are now, are passed over. Use it on one thread.
class FolderWatch {
public:
    static constexpr double settleSeconds = 1; ///< A file is read once it has not changed for so long.
    static constexpr double patienceSeconds =
        30; ///< If it is still not whole after so long, its row says that.

    using Row = std::variant<Prediction, Unreadable>;
    using Listener = std::function<void(const Row&)>;

    /// Throws an Error if the table is there with other columns.
    FolderWatch(const Classifier& classifier, const QString& folder, const QString& table);

    /// Looks through the folder once. `now` is in seconds, on any steady clock.
    void look(double now, Job& job, const Listener& listener);
    /// Looks again and again, until the job is told to finish or the time is over.
    void run(Job& job, const Listener& listener, double seconds = std::numeric_limits<double>::infinity());

private:
    struct Sighting {
        QString stamp;
        double since = 0;
        bool hasFailed = false;
    };

    void readEarlierRows(const QStringList& headers);
    void append(const QByteArray& line);
    [[nodiscard]] std::optional<Row> rowFor(const QString& file, double now);

    ModelCard m_card;
    Classifier::Reader m_reader;
    QString m_folder;
    QFile m_table;
    QHash<QString, QString> m_done; ///< Each file's stamp when it was judged.
    QHash<QString, Sighting> m_waiting;
};

} // namespace pupil
