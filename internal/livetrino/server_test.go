//go:build trino

// Package livetrino tries Planscope's fixes on a real Trino. It starts the release that TRINO_HOME names.
package livetrino

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	nodeProperties = `node.environment=test
node.id=%[1]s
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
node.external-address=127.0.0.1
plugin.dir=%[2]s/plugin
`
	configProperties = `coordinator=%t
http-server.http.port=%d
discovery.uri=%s
task.concurrency=4
`
	jvmConfig = `-Xmx3G
-XX:+UseG1GC
-Dfile.encoding=UTF-8
-Djdk.attach.allowAttachSelf=true
-Djava.net.preferIPv4Stack=true
-Dcom.sun.management.jmxremote.host=127.0.0.1
-Djava.rmi.server.hostname=127.0.0.1
`
	hiveProperties = `connector.name=hive
hive.metastore=file
hive.metastore.catalog.dir=file://%s/hive
hive.security=allow-all
`
	icebergProperties = `connector.name=iceberg
iceberg.catalog.type=TESTING_FILE_METASTORE
hive.metastore.catalog.dir=file://%s/iceberg
`
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	return listener.Addr().(*net.TCPAddr).Port
}

// start runs a cluster of two nodes until the test ends, and returns its address.
func start(t *testing.T) string {
	t.Helper()
	home, root := os.Getenv("TRINO_HOME"), t.TempDir()
	if home == "" {
		t.Fatal("set TRINO_HOME to the folder of a Trino server, which holds bin/launcher")
	}
	must(t, os.Mkdir(filepath.Join(root, "plugin"), 0o700))
	for _, plugin := range []string{"tpch", "hive", "iceberg", "memory"} {
		must(t, os.Symlink(filepath.Join(home, "plugin", plugin), filepath.Join(root, "plugin", plugin)))
	}
	port := freePort(t)
	address := fmt.Sprintf("http://127.0.0.1:%d", port)
	startNode(t, home, root, "coordinator", fmt.Sprintf(configProperties, true, port, address))
	startNode(t, home, root, "worker", fmt.Sprintf(configProperties, false, freePort(t), address))

	for deadline := time.Now().Add(15 * time.Minute); time.Now().Before(deadline); time.Sleep(2 * time.Second) {
		rows, err := (&session{address: address}).query("SELECT node_id FROM system.runtime.nodes WHERE state = 'active'")
		if err == nil && len(rows) == 2 {
			return address
		}
	}
	t.Fatal("Trino did not start")
	return ""
}

func startNode(t *testing.T, home, root, name, config string) {
	t.Helper()
	etc := filepath.Join(root, name, "etc")
	must(t, os.MkdirAll(filepath.Join(etc, "catalog"), 0o700))
	for file, content := range map[string]string{
		"node.properties":            fmt.Sprintf(nodeProperties, name, root),
		"config.properties":          config,
		"jvm.config":                 jvmConfig,
		"catalog/tpch.properties":    "connector.name=tpch\ntpch.splits-per-node=2\n",
		"catalog/memory.properties":  "connector.name=memory\n",
		"catalog/hive.properties":    fmt.Sprintf(hiveProperties, root),
		"catalog/iceberg.properties": fmt.Sprintf(icebergProperties, root),
	} {
		must(t, os.WriteFile(filepath.Join(etc, file), []byte(content), 0o600))
	}
	launcher := filepath.Join(home, "bin", "launcher.py")
	node := exec.Command("python3", launcher, "run", "--etc-dir", etc, "--data-dir", filepath.Join(root, name))
	must(t, node.Start())
	t.Cleanup(func() {
		must(t, node.Process.Signal(syscall.SIGKILL))
		_ = node.Wait() // which only reports the signal
	})
}

// session speaks Trino's client protocol, in which the client keeps what SET SESSION has set.
type session struct {
	address  string
	schema   string // with its catalog; hive/shop if it is empty
	settings map[string]string
	columns  []string // of the last result
}

func (s *session) query(sql string) (rows [][]any, err error) {
	request, err := http.NewRequest(http.MethodPost, s.address+"/v1/statement", strings.NewReader(sql))
	for err == nil {
		var page page
		page, err = s.send(request)
		rows = append(rows, page.Data...)
		if page.Columns != nil {
			s.columns = nil
		}
		for _, column := range page.Columns {
			s.columns = append(s.columns, column.Name)
		}
		if err != nil || page.NextURI == "" {
			break
		}
		request, err = http.NewRequest(http.MethodGet, page.NextURI, http.NoBody)
	}
	return rows, err
}

type page struct {
	NextURI string
	Columns []struct{ Name string }
	Data    [][]any
	Error   *struct{ Message string }
}

func (s *session) send(request *http.Request) (p page, err error) {
	request.Header.Set("X-Trino-User", "test")
	catalog, schema, _ := strings.Cut(cmp.Or(s.schema, "hive/shop"), "/")
	request.Header.Set("X-Trino-Catalog", catalog)
	request.Header.Set("X-Trino-Schema", schema)
	for name, value := range s.settings {
		request.Header.Add("X-Trino-Session", name+"="+value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return p, err
	}
	defer func() { err = errors.Join(err, response.Body.Close()) }()
	for _, setting := range response.Header.Values("X-Trino-Set-Session") {
		name, value, _ := strings.Cut(setting, "=")
		s.settings[name] = value
	}
	if err := json.NewDecoder(response.Body).Decode(&p); err != nil {
		return p, err
	}
	if p.Error != nil {
		return p, errors.New(p.Error.Message)
	}
	return p, nil
}

// run runs the statements of a script, and returns the rows of the last.
func (s *session) run(t *testing.T, script string) (rows [][]any) {
	t.Helper()
	for statement := range strings.SplitSeq(script, ";") {
		if strings.TrimSpace(statement) == "" {
			continue
		}
		var err error
		rows, err = s.query(statement)
		if err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	return rows
}
