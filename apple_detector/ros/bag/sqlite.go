package bag

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-sqlite3"
)

var sqliteMagic = []byte("SQLite format 3\x00")

// sqliteFile is a sound SQLite file, read by SQLite itself.
type sqliteFile struct {
	db     *sql.DB
	conn   *sql.Conn // Only one, since a temporary file's name is gone once it is open.
	topics map[int64]Topic
	tally  map[Topic]int
}

// openSQLite takes over the file if it succeeds.
func openSQLite(file *os.File, scratch *scratchFolder) (storage, error) {
	path, err := replayLog(file.Name(), scratch)
	if err != nil {
		return nil, fmt.Errorf("cannot recover the unfinished recording in %s: %w", os.TempDir(), err)
	}
	content, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	pages, err := newPages(content)
	if err == nil && !pages.cut {
		var s *sqliteFile
		if s, err = querySQLite(path); err == nil {
			_, _ = file.Close(), content.Close()
			return s, nil
		}
	}
	if fault, ok := errors.AsType[sqlite3.Error](err); err == nil || ok && fault.Code == sqlite3.ErrCorrupt {
		_ = file.Close()
		return salvage(pages), nil
	}
	_ = content.Close()
	return nil, err
}

// replayLog returns the path of a database that stands alone. A recorder that
// was killed leaves its last messages in a log beside the file, and SQLite
// reads a log only by writing, so it is given copies.
func replayLog(path string, scratch *scratchFolder) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	logs := slices.DeleteFunc([]string{"-wal", "-journal"}, func(suffix string) bool {
		info, err := os.Stat(path + suffix)
		return err != nil || info.Size() == 0
	})
	if len(logs) == 0 {
		return path, nil
	}
	var copied string
	for _, suffix := range append(logs, "") {
		file, err := os.Open(path + suffix)
		if err != nil {
			return "", err
		}
		copied, _, err = scratch.save("replayed"+suffix, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return "", err
		}
	}
	db, err := openDatabase(copied, "")
	if err != nil {
		return "", err
	}
	_, err = db.Exec("PRAGMA journal_mode = DELETE")
	return copied, errors.Join(err, db.Close())
}

func openDatabase(path, options string) (*sql.DB, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	return sql.Open("sqlite3", (&url.URL{Scheme: "file", Path: absolute, RawQuery: options}).String())
}

func querySQLite(path string) (*sqliteFile, error) {
	// Even a read-only connection makes files beside the database, unless it is immutable.
	db, err := openDatabase(path, "mode=ro&immutable=1")
	if err != nil {
		return nil, err
	}
	s := &sqliteFile{db: db, topics: map[int64]Topic{}, tally: map[Topic]int{}}
	if s.conn, err = db.Conn(context.Background()); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if err := s.survey(); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *sqliteFile) survey() error {
	var (
		id, count                     int64
		name, typeName, serialization string
	)
	// A view in a table's place could run for ever.
	const tables = "SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name IN ('topics', 'messages')"
	if err := s.conn.QueryRowContext(context.Background(), tables).Scan(&count); err != nil {
		return err
	}
	if count != 2 {
		return errors.New("this SQLite file is no bag: it lacks the tables of topics and messages")
	}
	for err := range s.rows("SELECT id, name, type, serialization_format FROM topics", &id, &name, &typeName, &serialization) {
		if err != nil {
			return err
		}
		s.topics[id] = newTopic(name, typeName, serialization)
	}
	for err := range s.rows("SELECT topic_id, count(*) FROM messages NOT INDEXED GROUP BY topic_id", &id, &count) {
		if err != nil {
			return err
		}
		if topic, known := s.topics[id]; known {
			s.tally[topic] += int(count)
		}
	}
	return nil
}

// rows scans each row of a query into the columns, and yields nil; or an error, and ends.
func (s *sqliteFile) rows(query string, columns ...any) iter.Seq[error] {
	return func(yield func(error) bool) {
		rows, err := s.conn.QueryContext(context.Background(), query)
		if err != nil {
			yield(err)
			return
		}
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			if err := rows.Scan(columns...); !yield(err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(err)
		}
	}
}

func (s *sqliteFile) counts() map[Topic]int { return s.tally }

// messages sorts only the rows' heads, and fetches each one's data apart: its
// length is checked first, and one damaged row loses no other.
func (s *sqliteFile) messages(topics []Topic) iter.Seq2[Message, error] {
	var ids []string
	for id, topic := range s.topics {
		if slices.Contains(topics, topic) {
			ids = append(ids, strconv.FormatInt(id, 10))
		}
	}
	heads := "SELECT id, topic_id, timestamp, length(data) FROM messages NOT INDEXED WHERE topic_id IN (" +
		strings.Join(ids, ",") + ") ORDER BY timestamp, id"
	return func(yield func(Message, error) bool) {
		var (
			id, topic, time, length int64
			data                    sql.RawBytes
		)
		for err := range s.rows(heads, &id, &topic, &time, &length) {
			if err != nil {
				yield(Message{}, err)
				return
			}
			m := Message{Topic: s.topics[topic], Time: time}
			if length > MaxRecordBytes {
				if !yield(m, m.fault(errTooLong)) {
					return
				}
				continue
			}
			for err := range s.rows(fmt.Sprintf("SELECT data FROM messages WHERE id = %d", id), &data) {
				if m.Data = data; err != nil {
					err = m.fault(err)
				}
				if !yield(m, err) {
					return
				}
			}
		}
	}
}

func (s *sqliteFile) close() {
	_, _ = s.conn.Close(), s.db.Close()
}
