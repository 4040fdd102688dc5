#pragma once

#include <QSqlDatabase>
#include <QSqlQuery>
#include <QVariant>

#include <functional>

namespace pupil {

/// An SQLite file, for the thread that opened it. Every failure is an Error that names the file.
class Database {
public:
    /// `remedy` says what to do if the file turns out to be damaged.
    Database(QString path, QString remedy);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    ~Database();

    [[nodiscard]] QSqlQuery prepare(const QString& sql) const;
    void run(QSqlQuery& query, std::initializer_list<QVariant> values) const;
    void run(const QString& sql, std::initializer_list<QVariant> values = {}) const;
    void forEachRow(const QString& sql, const std::function<void(const QSqlQuery&)>& visit) const;
    [[nodiscard]] QVariant value(const QString& sql) const;
    /// All of `work` takes effect, or none of it.
    void transact(const std::function<void()>& work) const;

private:
    void check(const QSqlError& error) const;

    QString m_path;
    QString m_remedy;
    QSqlDatabase m_connection;
};

} // namespace pupil
