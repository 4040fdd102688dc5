#include "core/sql/database.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QScopeGuard>
#include <QSqlError>
#include <QUuid>

namespace pupil {
namespace {

/// SQLite's primary result codes.
enum Code { Busy = 5, ReadOnly = 8, InputOutput = 10, Full = 13, CannotOpen = 14 };

} // namespace

Database::Database(QString path, QString remedy)
    : m_path(std::move(path)), m_remedy(std::move(remedy)),
      m_connection(QSqlDatabase::addDatabase("QSQLITE", QUuid::createUuid().toString())) {
    m_connection.setDatabaseName(m_path);
    m_connection.setConnectOptions("QSQLITE_BUSY_TIMEOUT=30000");
    m_connection.open(); // a failure shows at the first statement
}

Database::~Database() {
    const QString name = std::exchange(m_connection, {}).connectionName();
    QSqlDatabase::removeDatabase(name);
}

QSqlQuery Database::prepare(const QString& sql) const {
    check(m_connection.isOpen() ? QSqlError() : m_connection.lastError());
    QSqlQuery query(m_connection);
    query.setForwardOnly(true);
    query.prepare(sql);
    check(query.lastError());
    return query;
}

void Database::run(QSqlQuery& query, std::initializer_list<QVariant> values) const {
    for (int position = 0; const QVariant& value : values) {
        query.bindValue(position++, value);
    }
    if (!query.exec()) {
        check(query.lastError());
    }
}

void Database::run(const QString& sql, std::initializer_list<QVariant> values) const {
    QSqlQuery query = prepare(sql);
    run(query, values);
}

void Database::forEachRow(const QString& sql, const std::function<void(const QSqlQuery&)>& visit) const {
    QSqlQuery query = prepare(sql);
    run(query, {});
    while (query.next()) {
        visit(query);
    }
    check(query.lastError());
}

QVariant Database::value(const QString& sql) const {
    QVariant result;
    forEachRow(sql, [&](const QSqlQuery& row) { result = row.value(0); });
    return result;
}

void Database::transact(const std::function<void()>& work) const {
    run("BEGIN");
    auto rollBack = qScopeGuard([this] { QSqlQuery(m_connection).exec("ROLLBACK"); });
    work();
    run("COMMIT");
    rollBack.dismiss();
}

void Database::check(const QSqlError& error) const {
    if (!error.isValid()) {
        return;
    }
    switch (error.nativeErrorCode().toInt() & 0xff) {
    case Busy:
        throw Error(tr("Another program is holding the file."), tr("Close it there and try again."),
                    Error::Kind::Failure)
            .about(m_path);
    case ReadOnly:
    case InputOutput:
    case Full:
    case CannotOpen:
        throw Error(
            fill(tr("The file cannot be read or written (%1)."), error.databaseText()),
            tr("Check that it is still there, that you may change it, and that the disk is not full."),
            Error::Kind::Disk)
            .about(m_path);
    default:
        throw Error(fill(tr("The file is damaged, or is not Pupil's (%1)."), error.databaseText()), m_remedy,
                    Error::Kind::Damaged)
            .about(m_path);
    }
}

} // namespace pupil
