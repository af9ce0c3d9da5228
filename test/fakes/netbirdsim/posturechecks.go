package netbirdsim

import (
	"net/http"
	"net/netip"
	"regexp"
)

type postureCheck struct {
	ID          string  `json:"id"`
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Checks      *checks `json:"checks"`
}

type checks struct {
	NetBirdVersion *minVersion        `json:"nb_version_check,omitempty"`
	OSVersion      *osVersionCheck    `json:"os_version_check,omitempty"`
	NetworkRange   *networkRangeCheck `json:"peer_network_range_check,omitempty"`
	Process        *processCheck      `json:"process_check,omitempty"`
	// GeoLocation is always refused, as by a server without a location database.
	GeoLocation *struct{} `json:"geo_location_check,omitempty"`
}

type minVersion struct {
	MinVersion string `json:"min_version"`
}

type minKernelVersion struct {
	MinKernelVersion string `json:"min_kernel_version"`
}

type osVersionCheck struct {
	Android *minVersion       `json:"android,omitempty"`
	Darwin  *minVersion       `json:"darwin,omitempty"`
	IOS     *minVersion       `json:"ios,omitempty"`
	Linux   *minKernelVersion `json:"linux,omitempty"`
	Windows *minKernelVersion `json:"windows,omitempty"`
}

type networkRangeCheck struct {
	Action string         `json:"action"`
	Ranges []netip.Prefix `json:"ranges"`
}

type processCheck struct {
	Processes []struct {
		LinuxPath   string `json:"linux_path"`
		MacPath     string `json:"mac_path"`
		WindowsPath string `json:"windows_path"`
	} `json:"processes"`
}

var version = regexp.MustCompile(`^v?\d+(\.\d+)*([-+][0-9A-Za-z.+-]+)?$`)

func (p postureCheck) check() *refusal {
	switch {
	case p.Checks == nil:
		panic(http.ErrAbortHandler) // NetBird's handler panics here, and the connection closes
	case p.Checks.GeoLocation != nil:
		return refuse(http.StatusPreconditionFailed, "Geo location database is not initialized. "+
			"Check the self-hosted Geo database documentation at https://docs.netbird.io/selfhosted/geo-support")
	case p.Name == "":
		return invalid("posture checks name shouldn't be empty")
	case *p.Checks == checks{}:
		return invalid("posture checks shouldn't be empty")
	case p.Checks.NetBirdVersion != nil && !version.MatchString(p.Checks.NetBirdVersion.MinVersion):
		return invalid("NBVersionCheck version: %s is not valid", p.Checks.NetBirdVersion.MinVersion)
	}
	return nil
}

func (a *account) listPostureChecks(*call) ([]postureCheck, *refusal) {
	return a.postureChecks.rows(), nil
}

func (a *account) getPostureCheck(c *call) (postureCheck, *refusal) {
	return a.postureChecks.find("posture checks", c.id())
}

func (a *account) createPostureCheck(_ *call, p postureCheck) (postureCheck, *refusal) {
	if refused := p.check(); refused != nil {
		return p, refused
	}
	for other := range a.postureChecks.all() {
		if other.Name == p.Name {
			return p, invalid("posture checks with name %s already exists", p.Name)
		}
	}
	p.ID = newID()
	a.postureChecks.put(p.ID, p)
	return p, nil
}

// updatePostureCheck does not check that the new name is free.
func (a *account) updatePostureCheck(c *call, p postureCheck) (postureCheck, *refusal) {
	if _, refused := a.getPostureCheck(c); refused != nil {
		return p, refused
	}
	if refused := p.check(); refused != nil {
		return p, refused
	}
	p.ID = c.id()
	a.postureChecks.put(p.ID, p)
	return p, nil
}

func (a *account) deletePostureCheck(c *call) (deleted, *refusal) {
	if _, refused := a.getPostureCheck(c); refused != nil {
		return deleted{}, refused
	}
	if policies := a.policiesNaming(c.id()); len(policies) > 0 {
		return deleted{}, refuse(http.StatusPreconditionFailed, "posture checks have been linked to policy: %s", policies[0].Name)
	}
	a.postureChecks.remove(c.id())
	return deleted{}, nil
}
